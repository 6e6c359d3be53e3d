package sightline.model;

/**
 * An MPI communicator as one rank recorded it. Missing numbers are {@link EventColumn#ABSENT}.
 *
 * @param handle the {@link EventColumn#COMMUNICATOR} of the rank's calls, from {@code createdNs} until the handle is
 *     reused
 * @param members the ranks in the parent communicator, as recorded; often empty
 */
public record Communicator(
        int rank,
        long createdNs,
        long handle,
        long parent,
        int localRank,
        int size,
        long groupRoot,
        long groupRootUid,
        long uid,
        String members) {
    Communicator shiftBy(long shiftNs) {
        return new Communicator(
                rank, createdNs + shiftNs, handle, parent, localRank, size, groupRoot, groupRootUid, uid, members);
    }
}
