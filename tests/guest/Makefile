# SPDX-License-Identifier: GPL-2.0
# Builds the guest tests' helper programs: make -C tests/guest O=DIR

O ?= ../../build/guest
CFLAGS ?= -O2 -g

HELPERS := $(patsubst helpers/%.c,$(O)/%,$(wildcard helpers/*.c))

all: $(HELPERS)

# Static, because dynamic linking is most of the cost of starting a program under emulation.
$(O)/%: helpers/%.c $(wildcard helpers/*.h)
	@mkdir -p $(O)
	$(CC) -D_GNU_SOURCE -Wall -Wextra $(CFLAGS) -static -pthread $(LDFLAGS) -o $@ $<

clean:
	rm -f $(HELPERS)

.PHONY: all clean
