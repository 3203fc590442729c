/** What events and cron ticks do, as pure decisions. */
@NullMarked
package dev.sluice.internal.event;

import org.jspecify.annotations.NullMarked;
