# SPDX-License-Identifier: GPL-2.0
# Builds the driver of the scale measurements into O.

O ?= ../../../build/bench
CPPFLAGS := -D_GNU_SOURCE -I../../guest/helpers
CFLAGS := -O2 -Wall -Wextra -Werror -pthread

$(O)/scale: $(wildcard *.[ch]) ../../guest/helpers/helper.h
	mkdir -p $(O)
	$(CC) $(CPPFLAGS) $(CFLAGS) -o $@ $(filter %.c,$^)
