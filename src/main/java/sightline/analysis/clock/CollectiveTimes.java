package sightline.analysis.clock;

import java.util.List;

/** The entry and exit times of the matched collectives of one communicator, by member and round. */
public interface CollectiveTimes {
    List<String> getMemberClockIds();

    int getRoundCount();

    /** Returns true if all members leave {@code round} at about the same time. */
    boolean endsTogether(int round);

    long getEntryNs(int member, int round);

    long getExitNs(int member, int round);
}
