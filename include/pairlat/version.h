/* SPDX-License-Identifier: GPL-2.0 */
/* The release of the module, the tool and the packages. The Makefile reads it from here. */
#ifndef PAIRLAT_VERSION_H
#define PAIRLAT_VERSION_H

#define PL_VERSION "0.2.0"

#endif /* PAIRLAT_VERSION_H */
