package sightline.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The function and line that NVIDIA's compilers encode in the name of a directive's kernel. */
public record KernelOrigin(String function, int line, boolean openMp) {

    /** Marks the second kernel of a reduction, or a further kernel of the same line. */
    private static final String SUFFIX = "(?:__(?:red|\\d+))*";

    private static final Pattern FILE_PREFIX = Pattern.compile("_(\\d{1,4})(\\w+)");
    private static final Pattern OPENACC = Pattern.compile("(.+)_(\\d{1,7})_gpu" + SUFFIX);
    private static final Pattern OPENACC_SHORT = Pattern.compile("(.+_gpu)_(\\d{1,7})" + SUFFIX);
    private static final Pattern OPENMP = Pattern.compile("nvkernel_(.+?)_F\\d+L(\\d{1,7})_\\d+_?" + SUFFIX);

    /** Returns empty for any other kernel, including those of the compiler's runtime. */
    public static Optional<KernelOrigin> parseKernelName(String kernelName) {
        String name = stripFilePrefix(KernelNames.getQualifiedName(kernelName));
        if (isRuntimeKernel(name)) {
            return Optional.empty();
        }
        return Stream.of(OPENMP, OPENACC, OPENACC_SHORT)
                .map(form -> form.matcher(name))
                .filter(Matcher::matches)
                .findFirst()
                .map(match -> new KernelOrigin(
                        match.group(1),
                        Integer.parseInt(match.group(2)),
                        match.pattern().equals(OPENMP)));
    }

    /** Returns true for a kernel of the compiler's runtime, such as {@code __pgi_uacc_cuda_fill}. */
    public static boolean isRuntimeKernel(String kernelName) {
        return kernelName.startsWith("__pgi_") || kernelName.startsWith("__nv");
    }

    /** Returns text such as {@code solve:39}, since the file is unknown. */
    public String formatLocation() {
        return function + ":" + line;
    }

    /** Returns true for a name such as {@code reduce_gpu_2}, which a CUDA kernel can have by chance. */
    public static boolean isAmbiguous(String kernelName) {
        return OPENACC_SHORT.matcher(KernelNames.getQualifiedName(kernelName)).matches()
                && !kernelName.contains("__red");
    }

    /** The kernel of a static function starts with the length and the name of its file: {@code _6heat_c_step}. */
    private static String stripFilePrefix(String name) {
        Matcher prefix = FILE_PREFIX.matcher(name);
        if (!prefix.matches()) {
            return name;
        }
        int length = Integer.parseInt(prefix.group(1));
        return prefix.group(2).startsWith("_", length) ? prefix.group(2).substring(length + 1) : name;
    }
}
