/** What all routes share: reading requests, writing answers and failures, and who may call. */
@NullMarked
package dev.sluice.server.http;

import org.jspecify.annotations.NullMarked;
