/** The {@code sluice} program. Its commands, routes and settings are public; its classes are not. */
@NullMarked
package dev.sluice.server;

import org.jspecify.annotations.NullMarked;
