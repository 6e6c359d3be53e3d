package sightline.compare;

import sightline.compare.profile.ProfilePlan;
import sightline.compare.profile.RunProfile;
import sightline.compare.profile.RunSource;
import sightline.util.Progress;

/** A profile with the name under which a comparison shows it. */
public record NamedProfile(String name, RunProfile profile) {
    public static NamedProfile computeProfile(RunSource source, ProfilePlan plan, Progress progress) {
        return new NamedProfile(source.getName(), source.computeProfile(plan, progress));
    }
}
