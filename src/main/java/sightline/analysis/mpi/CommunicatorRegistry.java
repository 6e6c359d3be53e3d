package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sightline.model.Communicator;
import sightline.model.EventColumn;
import sightline.model.Recording;
import sightline.model.Run;
import sightline.util.BinarySearch;

/** Assigns each communicator an id that is equal on all ranks. Handles differ between ranks, and are reused. */
final class CommunicatorRegistry {
    private final Map<Identity, Group> groups = new HashMap<>();
    private final List<Group> byId = new ArrayList<>();
    private final Map<Integer, Long2ObjectMap<List<HandleBinding>>> bindingsByRank = new HashMap<>();

    private final @Nullable Group windowGroup;

    /** How a communicator was created, which is the same on all its ranks. */
    private enum Origin {
        WORLD,
        SELF,
        /** Identified by its first rank and that rank's counter. */
        NEW_GROUP,
        /** Identified by its parent and its ordinal among the parent's duplicates, since nsys records no id for it. */
        COPY,
        /** The ranks of all windows, in a job whose communicators all span the world. */
        WINDOWS
    }

    private record Identity(Origin origin, long first, long second) {}

    private record HandleBinding(long sinceNs, boolean hasUid, Group group) {}

    /**
     * A communicator, with those of its ranks that the files tell.
     *
     * @param isWorld whether its ranks are those of {@code MPI_COMM_WORLD}
     * @param canBeFreed whether the program created it, so that its handle can be reused
     */
    record Group(int id, int size, boolean isWorld, boolean canBeFreed, Int2IntMap worldRanks) {
        int getWorldRank(int local) {
            return isWorld ? local : worldRanks.getOrDefault(local, OperationTable.UNKNOWN);
        }
    }

    CommunicatorRegistry(Run run) {
        run.recordings().stream()
                .flatMap(Recording::getCommunicators)
                .collect(Collectors.groupingBy(Communicator::rank, TreeMap::new, Collectors.toList()))
                .forEach(this::addRank);
        int worldSize = run.findWorldSize().orElse(0);
        windowGroup = worldSize > 0 && byId.stream().allMatch(group -> group.size() == worldSize || group.size() == 1)
                ? internGroup(new Identity(Origin.WINDOWS, 0, 0), worldSize, true, new Int2IntOpenHashMap())
                : null;
    }

    /** Returns null if the job has a sub-communicator, since a window could then belong to it. */
    @Nullable
    Group getWindowGroup() {
        return windowGroup;
    }

    private void addRank(int rank, List<Communicator> created) {
        Long2ObjectMap<List<HandleBinding>> bindings = new Long2ObjectOpenHashMap<>();
        bindingsByRank.put(rank, bindings);
        Int2IntOpenHashMap copies = new Int2IntOpenHashMap();
        created.sort(Comparator.comparingLong(Communicator::createdNs));
        for (Communicator communicator : created) {
            Group group = communicator.size() > 0
                    ? resolveGroup(communicator)
                    : resolveCopy(findGroup(rank, communicator.parent(), true, communicator.createdNs()), copies);
            if (group != null) {
                bindings.computeIfAbsent(communicator.handle(), _ -> new ArrayList<>())
                        .add(new HandleBinding(
                                communicator.createdNs(), communicator.uid() != EventColumn.ABSENT, group));
            }
        }
    }

    private @Nullable Group resolveGroup(Communicator communicator) {
        Identity identity;
        if (communicator.groupRoot() != EventColumn.ABSENT && communicator.groupRootUid() != EventColumn.ABSENT) {
            identity = new Identity(Origin.NEW_GROUP, communicator.groupRoot(), communicator.groupRootUid());
        } else if (communicator.size() == 1) {
            identity = new Identity(Origin.SELF, communicator.rank(), 0);
        } else if (communicator.parent() == 0 || communicator.parent() == EventColumn.ABSENT) {
            identity = new Identity(Origin.WORLD, 0, 0);
        } else {
            return null;
        }
        Group group =
                internGroup(identity, communicator.size(), identity.origin() == Origin.WORLD, new Int2IntOpenHashMap());
        group.worldRanks().put(communicator.localRank(), communicator.rank());
        if (identity.origin() == Origin.NEW_GROUP) {
            group.worldRanks().putIfAbsent(0, (int) communicator.groupRoot());
        }
        return group;
    }

    private @Nullable Group resolveCopy(@Nullable Group parent, Int2IntOpenHashMap copies) {
        if (parent == null) {
            return null;
        }
        Identity identity = new Identity(Origin.COPY, parent.id(), copies.addTo(parent.id(), 1));
        return internGroup(identity, parent.size(), parent.isWorld(), parent.worldRanks());
    }

    private Group internGroup(Identity identity, int size, boolean isWorld, Int2IntMap worldRanks) {
        return groups.computeIfAbsent(identity, _ -> {
            Group group = new Group(
                    byId.size(),
                    size,
                    isWorld,
                    identity.origin() == Origin.NEW_GROUP || identity.origin() == Origin.COPY,
                    worldRanks);
            byId.add(group);
            return group;
        });
    }

    /**
     * Returns the communicator that the handle denoted for the rank at {@code timeNs}.
     *
     * @param callHasUid false for a call on an intercommunicator, which can reuse the handle of a freed communicator
     */
    @Nullable
    Group findGroup(int rank, long handle, boolean callHasUid, long timeNs) {
        Long2ObjectMap<List<HandleBinding>> usesByHandle = bindingsByRank.get(rank);
        List<HandleBinding> bindings = usesByHandle == null ? null : usesByHandle.get(handle);
        if (bindings == null) {
            return null;
        }
        HandleBinding binding = bindings.get(BinarySearch.findFirst(
                        1, bindings.size(), index -> bindings.get(index).sinceNs() > timeNs)
                - 1);
        return binding.hasUid() && !callHasUid && binding.group().canBeFreed() ? null : binding.group();
    }

    Group getGroup(int id) {
        return byId.get(id);
    }
}
