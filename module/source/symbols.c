// SPDX-License-Identifier: GPL-2.0
/* Walks modules' symbol tables, and vmlinux's symbols by way of sprint_symbol(). */
#include <linux/ctype.h>
#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "lib/compat-probes.h"
#include "lib/modules.h"
#include "pair/pair.h"
#include "source/symbols.h"

/* An address and a name for each function. Listing them is slow, so one command does it once. */
static struct pl_text vmlinux;

void pl_symbols_of_module(struct module *module, pl_symbol_visitor *visit, void *arg)
{
#ifdef CONFIG_KALLSYMS
	/*
	 * Until its init ends, a module has a table with the init functions too. For THIS_MODULE
	 * the caller holds RCU, under which pl_module_is_arriving() may not be called.
	 */
	const struct mod_kallsyms *symbols =
		module == THIS_MODULE || pl_module_is_arriving(module) ?
		rcu_dereference_raw(module->kallsyms) : &module->core_kallsyms;
	unsigned int i;

	for (i = 1; i < symbols->num_symtab; i++) {
		if (ELF_ST_TYPE(symbols->symtab[i].st_info) == STT_FUNC &&
		    symbols->symtab[i].st_shndx != SHN_UNDEF)
			visit(symbols->strtab + symbols->symtab[i].st_name,
			      kallsyms_symbol_value(&symbols->symtab[i]), module, arg);
	}
#endif
}

struct symbol {
	unsigned long start, size;
	char name[KSYM_SYMBOL_LEN];
};

/* Finds the symbol that covers @address, by parsing sprint_symbol()'s NAME+0xOFFSET/0xSIZE. */
static bool symbol_at(unsigned long address, struct symbol *symbol)
{
	unsigned long offset;
	char *plus;

	sprint_symbol(symbol->name, address);
	plus = strchr(symbol->name, '+');
	if (!plus || sscanf(plus, "+%lx/%lx", &offset, &symbol->size) != 2 || !symbol->size)
		return false;
	*plus = '\0';
	symbol->start = address - offset;
	return true;
}

/* The size of the function at @address, or 0 if that cannot be told. */
unsigned long pl_symbols_size(unsigned long address)
{
	struct symbol *symbol = kmalloc(sizeof(*symbol), GFP_KERNEL);
	unsigned long size = symbol && symbol_at(address, symbol) ? symbol->size : 0;

	kfree(symbol);
	return size;
}

static void keep_symbol(const struct symbol *symbol)
{
	pl_text_add(&vmlinux, (const char *)&symbol->start, sizeof(symbol->start));
	pl_text_add(&vmlinux, symbol->name, strlen(symbol->name) + 1);
	cond_resched();
}

/*
 * Symbols lie end to end, so one leads to its neighbours. This starts from a
 * function, and goes down to the start of the text and up to its end. Of
 * several names for one address, it sees only the one that ftrace would show.
 */
static int list_vmlinux(void)
{
	/* Read-only data follows the text, so the constant _ctype is past the text's end. */
	const unsigned long middle = (unsigned long)schedule, limit = (unsigned long)_ctype;
	struct symbol *symbol = kmalloc(sizeof(*symbol), GFP_KERNEL);
	unsigned long at;

	if (!symbol)
		return -ENOMEM;
	for (at = middle - 1; symbol_at(at, symbol); at = symbol->start - 1)
		keep_symbol(symbol);
	for (at = middle; at < limit && symbol_at(at, symbol); at = symbol->start + symbol->size) {
		if (!strcmp(symbol->name, "_etext") || !strcmp(symbol->name, "__start_rodata"))
			break;
		keep_symbol(symbol);
	}
	kfree(symbol);
	return 0;
}

int pl_symbols_of_vmlinux(pl_symbol_visitor *visit, void *arg)
{
	unsigned long address;
	const char *name;
	size_t at;

	lockdep_assert_held(&pl_pairs_lock);
	if ((!vmlinux.len && list_vmlinux()) || vmlinux.failed)
		return -ENOMEM;
	for (at = 0; at < vmlinux.len; at += sizeof(address) + strlen(name) + 1) {
		memcpy(&address, vmlinux.buf + at, sizeof(address));
		name = vmlinux.buf + at + sizeof(address);
		visit(name, address, NULL, arg);
		cond_resched();
	}
	return fatal_signal_pending(current) ? -EINTR : 0;
}

void pl_symbols_forget(void)
{
	pl_text_free(&vmlinux);
}

/* What the loaded modules have under one name. */
struct query {
	const char *name;
	bool found;
	bool unsafe;		/* a kprobe in one of those functions could oops */
	struct symbol scratch;
};

/* This must not sleep: THIS_MODULE is visited under RCU. */
static void compare_name(const char *name, unsigned long address, struct module *module, void *arg)
{
	struct query *query = arg;

	if (strcmp(name, query->name) != 0)
		return;
	query->found = true;
	query->unsafe |= !symbol_at(address, &query->scratch) ||
			 pl_kprobe_would_overrun((const u8 *)address + query->scratch.size);
}

static void ask_module(struct module *module, void *query)
{
	pl_symbols_of_module(module, compare_name, query);
}

/*
 * Returns NULL if there is no memory, or an answer for the caller to free. It cannot see a module
 * whose loading has not yet come to pairlat's notifier.
 */
static struct query *ask_modules(const char *name)
{
	struct query *query = kzalloc(sizeof(*query), GFP_KERNEL);

	if (!query)
		return NULL;
	query->name = name;
	/* This module's init may be just ending, and its table is then freed by RCU. */
	rcu_read_lock();
	ask_module(THIS_MODULE, query);
	rcu_read_unlock();
	if (!pl_modules_visit(ask_module, query))
		return query;
	kfree(query);
	return NULL;
}

/*
 * A kprobe that is never armed is the exported way to look a name up. It tries vmlinux before the
 * modules. Returns 0 for none.
 */
static unsigned long look_up(const struct query *query)
{
	struct kprobe probe = { .symbol_name = query->name, .flags = KPROBE_FLAG_DISABLED };
	unsigned long address;

	/* The kernel would read a name with a colon as MODULE:NAME. */
	if (query->unsafe || strchr(query->name, ':') || register_kprobe(&probe))
		return 0;
	address = (unsigned long)probe.addr;
	unregister_kprobe(&probe);
	return address;
}

bool pl_symbols_is_function(const char *name)
{
	struct query *query = ask_modules(name);
	bool found = query && (query->found || look_up(query));

	kfree(query);
	return found;
}

/* Returns the address of a vmlinux function by any of its names, or 0. */
unsigned long pl_symbols_find_alias(const char *name)
{
	struct query *query = ask_modules(name);
	unsigned long address = query ? look_up(query) : 0;
	char printed[192];

	kfree(query);
	/* Reject a module's label: %ps adds [MODULE], or prints a number if that has gone. */
	snprintf(printed, sizeof(printed), "%ps", (void *)address);
	return strchr(printed, '[') || strstarts(printed, "0x") ? 0 : address;
}
