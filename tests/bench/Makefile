# SPDX-License-Identifier: GPL-2.0
# Builds the benchmark's programs, and each BPF peer, into O.

O ?= ../../build/bench
CFLAGS := -O2 -Wall -Wextra -Werror
BPF_CFLAGS := -O2 -g -Wall -Werror -target bpf -I/usr/include/$(shell $(CC) -dumpmachine)

all: $(O)/getppid-cost $(O)/attach $(patsubst %.c,$(O)/%.o,$(wildcard *.bpf.c))

$(O)/attach: LDLIBS := -lbpf

$(O)/%.bpf.o: %.bpf.c | $(O)
	clang $(BPF_CFLAGS) -c -o $@ $<

$(O)/%: %.c | $(O)
	$(CC) $(CFLAGS) -o $@ $< $(LDLIBS)

$(O):
	mkdir -p $@

.PHONY: all
