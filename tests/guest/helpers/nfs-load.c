// SPDX-License-Identifier: GPL-2.0
/* Jobs that each create files, stat them, write with fsync, read back and remove them. */
#include <limits.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "helper.h"

#define FILE_SIZE (128L * 1024)

static void use_file(const char *path, int fill)
{
	static char written[FILE_SIZE], found[FILE_SIZE];
	struct stat status;
	int fd;

	memset(written, fill, FILE_SIZE);
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0644);
	if (fd < 0 || stat(path, &status))
		err(1, "creating %s", path);
	if (write(fd, written, FILE_SIZE) != FILE_SIZE || fsync(fd))
		err(1, "writing %s", path);
	/* So that the read goes to the server. */
	if (posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) || close(fd))
		err(1, "closing %s", path);

	fd = open(path, O_RDONLY);
	if (fd < 0 || fstat(fd, &status) || read(fd, found, FILE_SIZE) != FILE_SIZE || close(fd))
		err(1, "reading %s", path);
	if (memcmp(written, found, FILE_SIZE) != 0)
		errx(1, "%s does not hold what was written", path);
	if (unlink(path))
		err(1, "removing %s", path);
}

static void run_job(const char *directory, long files)
{
	char path[PATH_MAX];
	int i;

	for (i = 0; i < files; i++) {
		(void)snprintf(path, sizeof(path), "%s/%d-%d", directory, getpid(), i);
		use_file(path, i);
	}
}

int main(int argc, char **argv)
{
	int status, failed = 0;
	long jobs;

	if (argc != 4)
		errx(2, "usage: nfs-load DIRECTORY JOBS FILES");
	for (jobs = number(argv[2]); jobs; jobs--) {
		pid_t child = fork();

		if (child < 0)
			err(1, "fork");
		if (!child) {
			run_job(argv[1], number(argv[3]));
			return 0;
		}
	}
	while (wait(&status) > 0)
		failed |= status != 0;
	return failed;
}
