/** The public interfaces, carried out on a node: checks what callers give, and turns rows into results. */
@NullMarked
package dev.sluice.internal.api;

import org.jspecify.annotations.NullMarked;
