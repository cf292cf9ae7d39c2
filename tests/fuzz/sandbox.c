// SPDX-License-Identifier: GPL-2.0
/* Gives the tool its files from memory, and takes in what it prints. */
#include <errno.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

#include "fuzz.h"

#define DIVIDER		"\n----\n"
/* Word files that each name the next many times would otherwise take all day. */
#define MAX_READS	16

struct file files[NR_PARTS + 1], printed, said;
static FILE *real_stdout, *real_stderr;
static unsigned int nr_reads;

void broken(const char *file, int line, const char *what)
{
	fprintf(real_stderr, "%s:%d: not true: %s\n", file, line, what);
	fprintf(real_stderr, "stdout: %.4000s\nstderr: %.4000s\ndraft: %.4000s\n",
		printed.bytes ?: "", said.bytes ?: "", files[DRAFT].bytes ?: "");
	abort();
}

void file_set(struct file *file, const void *bytes, size_t length)
{
	replace(&file->bytes, bytes ? memcpy(zalloc(length + 1, 1), bytes, length) : NULL);
	file->length = length;
}

static const struct file *find(const char *path)
{
	while (!strncmp(path, "./", 2))
		path += 2;
	if (*path >= '0' && *path <= '0' + DRAFT && !path[1] && files[*path - '0'].bytes)
		return &files[*path - '0'];
	errno = ENOENT;
	return NULL;
}

/* The linker sends the tool's calls to these two. */
char *__wrap_read_file(const char *path, size_t *length)
{
	const struct file *file = find(path);
	struct file read = {};

	if (file && ++nr_reads > MAX_READS)
		errno = EMFILE;
	else if (file)
		file_set(&read, file->bytes, file->length);
	*length = read.length;
	return read.bytes;
}

int __wrap_access(const char *path, int mode)
{
	(void)mode;
	return find(path) ? 0 : -1;
}

void listen_to_tool(void)
{
	file_set(&printed, NULL, 0);
	file_set(&said, NULL, 0);
	stdout = must(open_memstream(&printed.bytes, &printed.length));
	stderr = must(open_memstream(&said.bytes, &said.length));
	nr_reads = 0;
}

/* By the C library's account, not the tool's. */
static bool is_text(const struct file *file)
{
	const char *next = file->bytes, *end = next + file->length;
	mbstate_t state = {};

	while (next < end) {
		wchar_t code = (unsigned char)*next;
		size_t size = code < 0x80 ? 1 : mbrtowc(&code, next, end - next, &state);

		if (size > 4 || code > 0x10ffff || (code != '\n' && iswcntrl(code)))
			return false;
		/* These reverse the direction of a line. */
		if ((code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069))
			return false;
		next += size;
	}
	return true;
}

int hear(int status)
{
	fclose(stdout);
	fclose(stderr);
	stdout = real_stdout;
	stderr = real_stderr;
	require(is_text(&printed));
	require(is_text(&said));
	require(!status || said.length);
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	static char columns[32];
	const char *next = size ? (const char *)input : "", *end = next + size, *divider;
	size_t nr = 0;

	if (!real_stdout) {
		real_stdout = stdout;
		real_stderr = stderr;
		require(setlocale(LC_CTYPE, "C.UTF-8"));
	}
	/* Pages of every width, at no cost to the form of an input. */
	snprintf(columns, sizeof(columns), "COLUMNS=%zu", size % 128);
	putenv(columns);
	while (nr + 1 < NR_PARTS) {
		divider = memmem(next, end - next, DIVIDER, strlen(DIVIDER));
		if (!divider)
			break;
		file_set(&files[nr++], next, divider - next);
		next = divider + strlen(DIVIDER);
	}
	file_set(&files[nr++], next, end - next);
	fuzz(nr);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		file_set(&files[i], NULL, 0);
	file_set(&printed, NULL, 0);
	file_set(&said, NULL, 0);
	return 0;
}
