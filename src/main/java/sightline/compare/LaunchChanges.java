package sightline.compare;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sightline.analysis.kernel.KernelLaunch;
import sightline.compare.profile.RunProfile;
import sightline.model.KernelNameSet;

/** Describes how the launch configurations of matched kernels differ between two runs. */
record LaunchChanges(Map<String, KernelLaunch> before, Map<String, KernelLaunch> after) {
    /** A kernel that changes by less than this fraction of the working time gets no remark. */
    private static final double MIN_REMARK_FRACTION = 0.02;

    LaunchChanges(RunProfile before, RunProfile after) {
        this(indexByName(before), indexByName(after));
    }

    private static Map<String, KernelLaunch> indexByName(RunProfile profile) {
        return profile.launches().stream().collect(Collectors.toMap(KernelLaunch::name, launch -> launch));
    }

    /** Returns text such as {@code registers 39 → 50}, or the empty string. */
    String describeChange(Change change) {
        KernelLaunch beforeLaunch = before.get(change.beforeName());
        KernelLaunch afterLaunch = after.get(change.name());
        if (beforeLaunch == null || afterLaunch == null || change.before() == null || change.after() == null) {
            return "";
        }
        Map<String, String> afterValues = afterLaunch.formatProperties();
        return beforeLaunch.formatProperties().entrySet().stream()
                .filter(property -> !afterValues
                        .getOrDefault(property.getKey(), property.getValue())
                        .equals(property.getValue()))
                .map(property ->
                        property.getKey() + " " + property.getValue() + " → " + afterValues.get(property.getKey()))
                .collect(Collectors.joining(", "));
    }

    /** Describes the first of {@code kernels} whose time changed notably together with its launch. */
    Optional<String> describeLargestChange(List<Change> kernels, double workingTimeNs) {
        return kernels.stream()
                .filter(change -> change.status() != ChangeStatus.SAME
                        && Math.abs(change.getDifference()) >= MIN_REMARK_FRACTION * workingTimeNs
                        && !describeChange(change).isEmpty())
                .findFirst()
                .map(change -> "The kernel " + new KernelNameSet(after.keySet()).formatName(change.name()) + " "
                        + RemarkFormatter.formatChange(change) + ", and its launch changed: " + describeChange(change)
                        + ".");
    }
}
