package sightline.compare.match;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.model.EventDescriptor;
import sightline.model.GpuOp;
import sightline.model.KernelNames;
import sightline.model.KernelOrigin;
import sightline.model.OpenAccSite;

/** Matches the directives and kernels of two runs across edits that changed their lines and names. */
public final class RunMatching {
    private final SiteCatalog before;
    private final SiteCatalog after;
    private final DirectiveMatcher directives;
    private final Map<String, String> kernels = new HashMap<>();

    public RunMatching(SiteCatalog before, SiteCatalog after) {
        this.before = before;
        this.after = after;
        directives = new DirectiveMatcher(before.getSites(), after.getSites());
        matchLaunchedKernels(directives, before.getSites(), after.getSites());

        // If only one run has OpenACC events, only the kernel names can be compared.
        boolean bothTraced = !before.getSites().isEmpty() && !after.getSites().isEmpty();
        Set<String> matchedBefore = new HashSet<>(bothTraced ? before.getDirectiveKernels() : Set.of());
        Set<String> matchedAfter = new HashSet<>(bothTraced ? after.getDirectiveKernels() : Set.of());
        Map<OpenAccSite, SiteStats> namedBefore = before.inferSitesFromKernels(matchedBefore);
        Map<OpenAccSite, SiteStats> namedAfter = after.inferSitesFromKernels(matchedAfter);
        matchLaunchedKernels(new DirectiveMatcher(namedBefore, namedAfter), namedBefore, namedAfter);

        namedBefore.keySet().forEach(site -> matchedBefore.add(site.detail()));
        namedAfter.keySet().forEach(site -> matchedAfter.add(site.detail()));
        matchByName(getKernelsExcept(before, matchedBefore), getKernelsExcept(after, matchedAfter));
    }

    private void matchLaunchedKernels(
            DirectiveMatcher matcher, Map<OpenAccSite, SiteStats> beforeItems, Map<OpenAccSite, SiteStats> afterItems) {
        matcher.getLaunchMatches()
                .forEach((a, b) -> kernels.putAll(new UniqueKeyMatcher<>(
                                Objects.requireNonNull(beforeItems.get(a)).kernels,
                                Objects.requireNonNull(afterItems.get(b)).kernels)
                        .matchByKey(
                                name -> name.replace(Integer.toString(a.line()), ""),
                                name -> name.replace(Integer.toString(b.line()), ""))
                        .matchByKey(_ -> "the only one")
                        .getMatches()));
    }

    private static List<String> getKernelsExcept(SiteCatalog catalog, Set<String> matched) {
        return catalog.getKernels().keySet().stream()
                .filter(name -> !matched.contains(name))
                .toList();
    }

    private void matchByName(List<String> beforeItems, List<String> afterItems) {
        UniqueKeyMatcher<String> pairs = new UniqueKeyMatcher<>(beforeItems, afterItems)
                .matchByKey(name -> name)
                .matchByKey(KernelNames::stripParameters);
        // nvprof and nsys spell the types in a name differently.
        if (before.isFromNvprof() != after.isFromNvprof()
                || beforeItems.stream().anyMatch(KernelNames::isMangled)
                        != afterItems.stream().anyMatch(KernelNames::isMangled)) {
            pairs.matchByKey(KernelNames::getQualifiedName);
        }
        kernels.putAll(pairs.getMatches());
    }

    /**
     * Returns true if the after run has the directive or kernel. Any other descriptor matches by name, and gives true.
     */
    public boolean hasMatch(EventDescriptor descriptor) {
        if (descriptor instanceof OpenAccSite site && SourceLine.isInUserSource(site)) {
            return directives.getLaunchMatches().containsKey(site)
                    || directives.getLineMatches().containsKey(SourceLine.fromSite(site));
        }
        return !(descriptor instanceof GpuOp.Kernel kernel) || kernels.containsKey(kernel.name());
    }

    /**
     * Maps a descriptor of the before run to the after run. An unmatched one gets a line or name that cannot occur
     * there, but keeps its file and function, so that rows by file or function still match.
     */
    public EventDescriptor translateDescriptor(EventDescriptor descriptor) {
        if (descriptor instanceof GpuOp.Kernel kernel) {
            String name = kernels.get(kernel.name());
            return new GpuOp.Kernel(name != null ? name : createUnmatchedName(kernel.name()), kernel.launchConfig());
        }
        if (!(descriptor instanceof OpenAccSite site) || !SourceLine.isInUserSource(site)) {
            return descriptor;
        }
        SourceLine line = SourceLine.fromSite(site);
        SourceLine unknownLocation = new SourceLine(
                directives.getRoutineMatches().getOrDefault(line.routine(), line.routine()), -line.number());
        return directives
                .getLaunchMatches()
                .getOrDefault(
                        site,
                        directives
                                .getLineMatches()
                                .getOrDefault(line, unknownLocation)
                                .relocateSite(site));
    }

    /** Returns a name that no kernel has, with the same function as {@code name} if that has one. */
    private static String createUnmatchedName(String name) {
        String line = KernelOrigin.parseKernelName(name)
                .map(origin -> "" + origin.line())
                .orElse("");
        int index = line.isEmpty()
                ? -1
                : name.lastIndexOf(line, KernelNames.stripParameters(name).length());
        return index < 0
                ? name + '\0'
                : name.substring(0, index) + "0".repeat(line.length()) + name.substring(index + line.length());
    }

    /**
     * Maps the row names of the before run's directives and kernels to their names in the after run. If the descriptors
     * of one name translate differently, a matched one takes precedence.
     */
    public Map<String, String> computeRenames(Function<EventDescriptor, @Nullable String> nameFunction) {
        Map<String, String> names = new HashMap<>();
        Stream.<EventDescriptor>concat(
                        before.getSites().keySet().stream(),
                        before.getKernels().keySet().stream().map(name -> new GpuOp.Kernel(name, null)))
                .sorted(Comparator.comparing(descriptor -> !hasMatch(descriptor)))
                .forEachOrdered(descriptor -> {
                    String name = nameFunction.apply(descriptor);
                    String translated = nameFunction.apply(translateDescriptor(descriptor));
                    if (name != null) {
                        names.putIfAbsent(name, translated != null ? translated : name + '\0');
                    }
                });
        return names;
    }

    /** Returns the median ratio of launches per process, after to before, over the matched kernels that repeat. */
    public OptionalDouble computeLaunchRatio() {
        double[] ratios = kernels.entrySet().stream()
                .filter(pair -> getLaunchesPerProcess(before, pair.getKey()) > 1
                        || getLaunchesPerProcess(after, pair.getValue()) > 1)
                .mapToDouble(pair ->
                        getLaunchesPerProcess(after, pair.getValue()) / getLaunchesPerProcess(before, pair.getKey()))
                .sorted()
                .toArray();
        return ratios.length == 0 ? OptionalDouble.empty() : OptionalDouble.of(ratios[ratios.length / 2]);
    }

    private static double getLaunchesPerProcess(SiteCatalog catalog, String kernel) {
        SiteStats stats = Objects.requireNonNull(catalog.getKernels().get(kernel));
        return (double) stats.callCount / stats.processCount;
    }
}
