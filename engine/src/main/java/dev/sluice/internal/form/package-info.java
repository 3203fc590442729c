/** Forms: the JSON Schemas that answers must fit. */
@NullMarked
package dev.sluice.internal.form;

import org.jspecify.annotations.NullMarked;
