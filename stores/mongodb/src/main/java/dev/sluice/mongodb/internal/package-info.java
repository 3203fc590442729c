/** The store contract on MongoDB's own transactions. */
@NullMarked
package dev.sluice.mongodb.internal;

import org.jspecify.annotations.NullMarked;
