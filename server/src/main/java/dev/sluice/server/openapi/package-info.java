/** Makes the OpenAPI document exact, from the routes' own Java types. It runs when the server is built. */
@NullMarked
package dev.sluice.server.openapi;

import org.jspecify.annotations.NullMarked;
