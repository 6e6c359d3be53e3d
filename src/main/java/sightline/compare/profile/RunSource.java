package sightline.compare.profile;

import java.util.List;
import sightline.model.Run;
import sightline.util.Progress;

/** What stands for a run in a comparison: a recording, a baseline, or several of those as repeats. */
public interface RunSource {
    String getName();

    /** Takes constant time. */
    RunSetup getSetup();

    /** Returns the recorded runs, of which a baseline has none. */
    List<Run> getRuns();

    /** Reads one run at a time, and retains nothing of it. */
    RunProfile computeProfile(ProfilePlan plan, Progress progress);
}
