/** What the server reports of itself: traces, metrics, the health of its sources, and the ids in its log. */
@NullMarked
package dev.sluice.server.observe;

import org.jspecify.annotations.NullMarked;
