package sightline.model;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sightline.util.NameAbbreviator;

/** The names of the kernels of one process, which it shortens so that they stay distinct. */
public final class KernelNameSet {
    /** The length of a name in a message. */
    private static final int MAX_LENGTH = 60;

    private final NameAbbreviator abbreviator;
    private final Map<String, Long> countsByQualifiedName;

    public KernelNameSet(Set<String> names) {
        abbreviator = new NameAbbreviator(names.stream().map(KernelNames::stripPrefixes));
        countsByQualifiedName =
                names.stream().collect(Collectors.groupingBy(KernelNames::getQualifiedName, Collectors.counting()));
    }

    /** Returns at most {@code maxLength} characters of a name that tell it from the others. */
    public String abbreviateName(String name, int maxLength) {
        return abbreviator.abbreviateName(KernelNames.stripPrefixes(name), maxLength);
    }

    /** Omits the template arguments and the parameters, unless another kernel differs only in those. */
    public String formatName(String name) {
        String qualifiedName = KernelNames.getQualifiedName(name);
        return qualifiedName.isEmpty()
                        || qualifiedName.endsWith("enable_if")
                        || qualifiedName.length() > MAX_LENGTH
                        || countsByQualifiedName.getOrDefault(qualifiedName, 0L) > 1
                ? abbreviateName(name, MAX_LENGTH)
                : qualifiedName;
    }
}
