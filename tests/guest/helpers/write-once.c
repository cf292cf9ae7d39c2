// SPDX-License-Identifier: GPL-2.0
/* Writes a text in one system call, however long it is and whatever lines it has. */
#include "helper.h"

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: write-once FILE TEXT");
	write_file(argv[1], argv[2]);
	return 0;
}
