package sightline.compare.baseline;

import java.util.List;
import sightline.compare.profile.ProfilePlan;
import sightline.compare.profile.RunProfile;
import sightline.compare.profile.RunSetup;
import sightline.compare.profile.RunSource;
import sightline.model.Run;
import sightline.util.Progress;

/** A profile that was read from a file, and stands for its runs. */
public record Baseline(String name, RunProfile profile) implements RunSource {
    @Override
    public String getName() {
        return name;
    }

    @Override
    public RunSetup getSetup() {
        return profile.setup();
    }

    @Override
    public List<Run> getRuns() {
        return List.of();
    }

    @Override
    public RunProfile computeProfile(ProfilePlan plan, Progress progress) {
        return profile;
    }
}
