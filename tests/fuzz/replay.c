// SPDX-License-Identifier: GPL-2.0
/* In place of libFuzzer: gives a target each file that is named, once. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "fuzz.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		int fd = open(argv[i], O_RDONLY);
		size_t length;
		char *input = fd < 0 ? NULL : read_all(fd, &length);

		if (!input)
			return fail("%s: %s", argv[i], strerror(errno));
		close(fd);
		fprintf(stderr, "%s\n", argv[i]);
		LLVMFuzzerTestOneInput((const uint8_t *)input, length);
		free(input);
	}
	return argc > 1 ? 0 : misuse("name some inputs");
}
