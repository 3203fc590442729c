/** Sluice on MongoDB, through the application's own client. A store named by URL needs nothing from here. */
@NullMarked
package dev.sluice.mongodb;

import org.jspecify.annotations.NullMarked;
