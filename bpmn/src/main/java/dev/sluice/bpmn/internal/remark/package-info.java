/** Words an import for the server. */
@NullMarked
package dev.sluice.bpmn.internal.remark;

import org.jspecify.annotations.NullMarked;
