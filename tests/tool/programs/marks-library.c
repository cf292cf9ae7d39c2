// SPDX-License-Identifier: GPL-2.0
/* With -DLIBRARY, a library. Otherwise a program that begins spans for each library to end. */
#include <pairlat/marks.h>

#include <dlfcn.h>

#ifdef LIBRARY
__attribute__((__constructor__(101))) static void start(void)
{
	PAIRLAT_ENTER(early);
	PAIRLAT_EXIT(early);
}

__attribute__((__visibility__("default"))) void finish(void)
{
	PAIRLAT_ENTER(inside);
	PAIRLAT_EXIT(inside);
	PAIRLAT_EXIT(across);
}
#else
int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
		void (*finish)(void) = library ? (void (*)(void))dlsym(library, "finish") : 0;

		if (!finish)
			return 1;
		PAIRLAT_ENTER(across);
		finish();
		dlclose(library);
	}
	return 0;
}
#endif
