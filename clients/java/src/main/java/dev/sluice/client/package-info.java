/** Workers, starts and events for a Sluice server in another process. Begin with {@link dev.sluice.client.SluiceClient}. */
@NullMarked
package dev.sluice.client;

import org.jspecify.annotations.NullMarked;
