/** Who may do what. */
@NullMarked
package dev.sluice.server.access;

import org.jspecify.annotations.NullMarked;
