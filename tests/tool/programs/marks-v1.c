// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: marks-v1 [OFFSET=VALUE | random=SEED | truncate | punch]...
 *
 * Stands for a program that was built with version 1 of the marks' layout. It spells that out by
 * itself, so never change its numbers. It records spans of 400 and 500 ns called "old", leaves
 * one open, and then misbehaves as it is told. An OFFSET after a minus is in its cell.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define THREADS_AT	401408
#define THREAD_BYTES	32
#define INDEX_BYTES	16384
#define CELL_BYTES	12288
#define NAMES_AT	36992
#define NAME_BYTES	88

static unsigned char *file, *cell;

static void put32(unsigned char *at, uint32_t value)
{
	memcpy(at, &value, sizeof(value));
}

static void put64(unsigned char *at, uint64_t value)
{
	memcpy(at, &value, sizeof(value));
}

static uint32_t get32(const unsigned char *at)
{
	uint32_t value;

	memcpy(&value, at, sizeof(value));
	return value;
}

static void record(void)
{
	size_t ahead = THREADS_AT + get32(file + 24) * (size_t)(THREAD_BYTES + INDEX_BYTES);
	struct stat space;

	if (get32(file + 8) != 1 || strcmp((char *)file + 128, "o*") != 0 ||
	    stat("/proc/self/ns/pid", &space))
		errx(1, "this is not version 1, with marks=o*");
	cell = file + (ahead / CELL_BYTES + 1) * CELL_BYTES;
	memcpy(file + NAMES_AT + NAME_BYTES, "old", 4);
	put64(file + NAMES_AT + NAME_BYTES + 64, 7);	/* no_room */
	put64(file + NAMES_AT + NAME_BYTES + 72, 8);	/* unmatched */
	put64(file + THREADS_AT, 2);			/* turn */
	put64(file + THREADS_AT + 8, space.st_ino);
	put32(file + THREADS_AT + 16, getpid());
	put32(file + THREADS_AT + 20, getpid());
	put64(cell + 16, 13);				/* entered */
	put64(cell + 24, 900);				/* sum */
	put64(cell + 32, ~400ULL);
	put64(cell + 40, 500);
	put64(cell + 48, 410000);			/* sumsq */
	for (int term = 0; term < 6; term++)		/* replaced to backward */
		put64(cell + 64 + 8L * term, 1 + term);
	put64(cell + 112, 1);				/* a start */
	put64(cell + 2160 + 8L * 146, 1);		/* 400 to 407 */
	put64(cell + 2160 + 8L * 158, 1);		/* 496 to 503 */
	put32(cell, 1);					/* name */
	put64(file + 72, 9);				/* missed */
	for (int count = 40; count <= 48; count += 4)	/* of names, threads and cells */
		put32(file + count, 1);
	put32(file + 60, 1);				/* programs */
}

/* Where the tool reads, while it reads. */
static void scribble(unsigned int seed)
{
	unsigned char * const targets[] = {
		file + 12, file + 40, file + NAMES_AT + NAME_BYTES, file + THREADS_AT,
		cell, cell + 48, cell + 2160 + 8L * 146, cell + CELL_BYTES
	};

	for (int round = 0; round < 8; round++) {
		unsigned char *target = targets[rand_r(&seed) % 8];

		target[rand_r(&seed) % (target == file + 12 ? 4 : 96)] = rand_r(&seed);
		usleep(2000);
	}
}

int main(int argc, char **argv)
{
	int fd = (int)strtol(getenv("PAIRLAT_MARKS") ?: "-1", NULL, 10);
	struct stat status;

	if (fstat(fd, &status))
		err(1, "the tool's file");
	file = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (file == MAP_FAILED)
		err(1, "mmap");
	record();
	for (int i = 1; i < argc; i++) {
		const char *equals = strchr(argv[i], '=');
		uint64_t value = equals ? strtoull(equals + 1, NULL, 0) : 0;
		long offset = strtol(argv[i], NULL, 10);

		if (!strcmp(argv[i], "truncate") && ftruncate(fd, 0))
			warn("truncate");
		else if (!strcmp(argv[i], "punch"))
			fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 1L << 40);
		else if (argv[i][0] == 'r')
			scribble(value);
		else if (equals)
			put32(argv[i][0] == '-' ? cell - offset : file + offset, value);
	}
	return 0;
}
