// SPDX-License-Identifier: GPL-2.0
/* exec-arm32 execve|execveat: becomes a 32-bit Arm program, which only exits. */
#include <elf.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "helper.h"

#define BASE	0x100000

/* Written out, to spare a second cross compiler. */
static const struct image {
	Elf32_Ehdr header;
	Elf32_Phdr segment;
	Elf32_Word code[3];
} image = {
	.header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = EM_ARM,
		.e_version = EV_CURRENT,
		.e_entry = BASE + offsetof(struct image, code),
		.e_phoff = offsetof(struct image, segment),
		.e_flags = EF_ARM_EABI_VER5,
		.e_ehsize = sizeof(Elf32_Ehdr),
		.e_phentsize = sizeof(Elf32_Phdr),
		.e_phnum = 1,
	},
	.segment = {
		.p_type = PT_LOAD,
		.p_vaddr = BASE,
		.p_filesz = sizeof(struct image),
		.p_memsz = sizeof(struct image),
		.p_flags = PF_R | PF_X,
	},
	.code = {
		0xe3a00000,	/* mov r0, #0 */
		0xe3a07001,	/* mov r7, #1, which is exit */
		0xef000000,	/* svc #0 */
	},
};

int main(int argc, char **argv)
{
	int fd = memfd_create("arm32", 0);
	char path[32];

	if (argc != 2)
		errx(2, "usage: exec-arm32 execve|execveat");
	if (fd < 0 || write(fd, &image, sizeof(image)) != sizeof(image))
		err(1, "memfd");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (!strcmp(argv[1], "execve"))
		syscall(SYS_execve, path, argv, environ);
	else
		syscall(SYS_execveat, AT_FDCWD, path, argv, environ, 0);
	err(1, "%s", argv[1]);
}
