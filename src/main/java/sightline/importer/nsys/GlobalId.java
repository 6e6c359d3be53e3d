package sightline.importer.nsys;

import sightline.importer.load.RowKey;
import sightline.importer.load.TableMapping;
import sightline.model.EventDescriptor;
import sightline.model.TrackKey;

/** Decodes the 64-bit id in which nsys packs a thread id, a process id and machine ids. */
final class GlobalId {
    private static final int BITS = 24;
    private static final long MASK = (1L << BITS) - 1;

    private GlobalId() {}

    static long getPid(long globalId) {
        return (globalId >> BITS) & MASK;
    }

    static long getThreadId(long globalId) {
        return globalId & MASK;
    }

    /** Takes the process and the thread from the key's {@code globalTid}. */
    static TableMapping.DecodedKey decodeOnThread(RowKey key, EventDescriptor descriptor) {
        long id = key.getRequiredLong("globalTid");
        return new TableMapping.DecodedKey(getPid(id), new TrackKey.HostThread(getThreadId(id)), descriptor);
    }

    /** Takes the process from the key's {@code globalPid}, for an event without a thread. */
    static TableMapping.DecodedKey decodeInProcess(RowKey key, EventDescriptor descriptor) {
        return new TableMapping.DecodedKey(
                getPid(key.getRequiredLong("globalPid")), TrackKey.HostThread.NONE, descriptor);
    }
}
