package dev.sluice.mongodb;

import java.util.List;

/**
 * How a store lies on its cluster.
 *
 * @param shards those that it is spread over, the database's primary first; none if it is not sharded
 * @param moving the collections that the cluster's balancer has yet to put in their places
 */
public record ShardingState(List<String> shards, List<String> moving) {
    public ShardingState {
        shards = List.copyOf(shards);
        moving = List.copyOf(moving);
    }
}
