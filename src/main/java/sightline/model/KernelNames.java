package sightline.model;

import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Normalizes kernel names, so that they can be compared across parameter changes and name mangling. */
public final class KernelNames {
    private static final Pattern MANGLED_START = Pattern.compile("_ZN?L?");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

    private static final Pattern RETURN_TYPE_AND_NAMESPACES =
            Pattern.compile("^(?:void )?(?:(?:\\w++|<unnamed>|\\(anonymous namespace\\))::){0,16}");

    /** NVIDIA's compilers prefix static functions with their file name: {@code _8jacobi_c_sweep_39_gpu}. */
    private static final Pattern FILE_PREFIX = Pattern.compile("^_\\d+\\w+?_(?:c|cc|cpp|cxx)_(?=\\w)");

    private static final Pattern LIBRARY = Pattern.compile(
            "^(sm\\d+|maxwell|pascal|volta|turing|ampere|hopper|nvjet)_|cutlass|cublas|cudnn|cufft|cusparse|cusolver|nccl|\\b(cub|thrust|at)::");

    private KernelNames() {}

    /** Returns true for a kernel whose launch configuration the user cannot change. */
    public static boolean isLibraryKernel(String name) {
        return LIBRARY.matcher(name).find() || KernelOrigin.isRuntimeKernel(name);
    }

    /** Returns {@code f<int>(int *)} for {@code void a::f<int>(int *)}. */
    public static String stripNamespaces(String name) {
        return RETURN_TYPE_AND_NAMESPACES.matcher(name).replaceFirst("");
    }

    /** Like {@link #stripNamespaces}, and also removes the file name before a static function. */
    public static String stripPrefixes(String name) {
        return FILE_PREFIX.matcher(stripNamespaces(name)).replaceFirst("");
    }

    public static boolean isMangled(String name) {
        return name.startsWith("_Z");
    }

    /** Returns {@code void a::f<int>} for {@code void a::f<int>(int *)}. */
    public static String stripParameters(String name) {
        int depth = 0;
        for (int index = name.length() - 1; index > 0 && name.endsWith(")"); index--) {
            depth += name.charAt(index) == ')' ? 1 : name.charAt(index) == '(' ? -1 : 0;
            if (depth == 0) {
                return name.substring(0, index);
            }
        }
        return name;
    }

    /** Returns {@code a::f} for {@code void a::f<int>(int *)} and for {@code _ZN1a1fIiEEvPi}. */
    public static String getQualifiedName(String name) {
        Matcher start = MANGLED_START.matcher(name);
        if (!start.lookingAt()) {
            String head = name.replace("(anonymous namespace)::", "")
                    .replace("<unnamed>::", "")
                    .split("[(<]", 2)[0]
                    .strip();
            return head.substring(head.lastIndexOf(' ') + 1);
        }
        StringJoiner parts = new StringJoiner("::");
        Matcher length = LENGTH.matcher(name);
        int index = start.end();
        while (length.region(index, name.length()).lookingAt()) {
            index = Math.min(name.length(), length.end() + Integer.parseInt(length.group()));
            parts.add(name.substring(length.end(), index));
            if (!start.group().contains("N")) {
                break;
            }
        }
        return parts.toString();
    }
}
