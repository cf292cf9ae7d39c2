/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Read by clang-tidy after the kernel's configuration. The paravirtual
 * local_irq_save() initialises variables from themselves, on purpose.
 */
#undef CONFIG_PARAVIRT_XXL
