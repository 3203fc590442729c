/** The rows of instances. */
@NullMarked
package dev.sluice.internal.store.instance;

import org.jspecify.annotations.NullMarked;
