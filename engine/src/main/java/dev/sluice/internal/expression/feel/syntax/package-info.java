/** Reads the text of an expression into a tree, and checks what can be known without running it. */
@NullMarked
package dev.sluice.internal.expression.feel.syntax;

import org.jspecify.annotations.NullMarked;
