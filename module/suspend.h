/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PAIRLAT_SUSPEND_H
#define PAIRLAT_SUSPEND_H

void pl_suspend_watch(void);
void pl_suspend_unwatch(void);

#endif /* PAIRLAT_SUSPEND_H */
