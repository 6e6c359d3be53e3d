package sightline.importer.nvprof;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sightline.model.KernelNames;
import sightline.util.Lazy;
import sightline.util.NativeFunction;

/** Demangles C++ names with the system's C++ library. Without one, as on Windows, names stay mangled. */
final class Demangler {
    private static final List<String> LIBRARIES = List.of("libstdc++.so.6", "libc++abi.dylib");

    /** The library recurses on the stack. Real names are shorter. */
    private static final int MAX_NAME_LENGTH = 8192;

    private static final Optional<NativeFunction> DEMANGLE = LIBRARIES.stream()
            .flatMap(library -> linkDemangler(library).stream())
            .findFirst();

    private static final Lazy<NativeFunction> FREE =
            new Lazy<>(() -> NativeFunction.findInLibc("free", FunctionDescriptor.ofVoid(ValueLayout.ADDRESS)));

    private Demangler() {}

    @SuppressWarnings("restricted")
    private static Optional<NativeFunction> linkDemangler(String library) {
        try {
            return SymbolLookup.libraryLookup(library, Arena.global())
                    .find("__cxa_demangle")
                    .map(address -> NativeFunction.linkAddress(
                            address,
                            FunctionDescriptor.of(
                                    ValueLayout.ADDRESS,
                                    ValueLayout.ADDRESS,
                                    ValueLayout.ADDRESS,
                                    ValueLayout.ADDRESS,
                                    ValueLayout.ADDRESS)));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** Returns {@code name} itself if it is not a valid mangled name. */
    @SuppressWarnings("restricted")
    static String demangleName(String name) {
        if (DEMANGLE.isEmpty() || !KernelNames.isMangled(name) || name.length() > MAX_NAME_LENGTH) {
            return name;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = (MemorySegment) Objects.requireNonNull(DEMANGLE.get()
                    .callFunction(
                            arena.allocateFrom(name),
                            MemorySegment.NULL,
                            MemorySegment.NULL,
                            arena.allocate(ValueLayout.JAVA_INT)));
            String demangled = result.address() == 0
                    ? name
                    : result.reinterpret(Long.MAX_VALUE).getString(0);
            FREE.get().callFunction(result);
            return demangled;
        }
    }
}
