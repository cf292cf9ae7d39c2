/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PAIRLAT_CONTROL_OWNER_H
#define PAIRLAT_CONTROL_OWNER_H

#include <linux/fs.h>

extern const struct file_operations pl_owner_fops;

bool pl_owner_is_open(u32 id);

#endif /* PAIRLAT_CONTROL_OWNER_H */
