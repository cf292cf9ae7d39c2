# SPDX-License-Identifier: GPL-2.0
# Builds the tool and probe under ASan and UBSan, in O=DIR.

O ?= ../../build/tool-tests
OUT := $(abspath $(O))
SANITIZED := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
OBJECTS := $(patsubst ../../user/%.c,$(OUT)/%.o,$(wildcard ../../user/*.c ../../user/*/*.c)) \
	$(OUT)/recipe-table.o

$(OUT)/probe: probe.c tool
	$(CC) -std=gnu11 -Wall -Wextra -D_GNU_SOURCE -I../../user -I../../include $(SANITIZED) \
		-o $@ $< $(filter-out %/main.o,$(OBJECTS)) \
		$(shell pkg-config --libs json-c libbpf libelf ncursesw) -lm

tool:
	$(MAKE) -C ../../user O=$(OUT) CFLAGS='$(SANITIZED)'

.PHONY: tool
