package sightline.storage.codec;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.storage.column.LongColumn;
import sightline.util.Lazy;

/**
 * Converts a tree of records to bytes and back, by the declared types of their components. Unlike Java's serialization,
 * it leaves each {@link MemorySegment} in place, so a column is used directly from its mapped file. The bytes have no
 * schema: only the build that wrote them can read them.
 */
public final class RecordCodec {
    private static final Map<Class<?>, Codec> CODECS = new ConcurrentHashMap<>();

    private record Codec(BiConsumer<Object, Encoder> writer, Function<Decoder, @Nullable Object> reader) {}

    private RecordCodec() {}

    public static <T> byte[] encodeRecord(Class<T> type, T value, BlobWriter blobWriter) {
        Encoder out = new Encoder(blobWriter);
        getCodec(type).writer.accept(value, out);
        return out.toBytes();
    }

    public static <T> T decodeRecord(Class<T> type, MemorySegment encoded, BlobReader blobReader) {
        return type.cast(Objects.requireNonNull(getCodec(type).reader.apply(new Decoder(encoded, blobReader))));
    }

    private static Codec getCodec(Type type) {
        if (type instanceof ParameterizedType generic) {
            return createContainerCodec(generic);
        }
        // computeIfAbsent does not allow the recursion into components.
        Codec codec = CODECS.get((Class<?>) type);
        if (codec == null) {
            codec = createCodec((Class<?>) type);
            CODECS.put((Class<?>) type, codec);
        }
        return codec;
    }

    private static Codec createCodec(Class<?> type) {
        if (type.isEnum()) {
            Object[] constants = type.getEnumConstants();
            return new Codec((value, out) -> out.writeLong(((Enum<?>) value).ordinal()), in -> constants[in.readInt()]);
        }

        return switch (type.getSimpleName()) {
            case "long", "Long" -> new Codec((value, out) -> out.writeLong((Long) value), Decoder::readLong);
            case "int", "Integer" -> new Codec((value, out) -> out.writeLong((Integer) value), Decoder::readInt);
            case "boolean" ->
                new Codec((value, out) -> out.writeLong((Boolean) value ? 1 : 0), in -> in.readLong() != 0);
            case "String", "Object" -> new Codec((value, out) -> out.writeString((String) value), Decoder::readString);
            case "Path" -> new Codec((value, out) -> out.writeString(value.toString()), in -> Path.of(in.readString()));
            case "MemorySegment" -> new Codec((value, out) -> out.writeBlob((MemorySegment) value), Decoder::readBlob);
            case "LongColumn" -> new Codec((value, out) -> out.writeColumn((LongColumn) value), Decoder::readColumn);
            case "OptionalInt" ->
                createSequenceCodec(
                        getCodec(int.class),
                        value -> ((OptionalInt) value).stream().boxed().toList(),
                        elements ->
                                elements.stream().mapToInt(Integer.class::cast).findFirst());
            default -> createUnionCodec(findRecordTypes(type).toList());
        };
    }

    private static Codec createContainerCodec(ParameterizedType type) {
        Codec element = getCodec(type.getActualTypeArguments()[0]);
        return switch (((Class<?>) type.getRawType()).getSimpleName()) {
            case "List" -> createSequenceCodec(element, value -> (List<?>) value, elements -> elements);
            case "Set" -> createSequenceCodec(element, value -> (Set<?>) value, LinkedHashSet::new);
            case "Optional" ->
                createSequenceCodec(
                        element,
                        value -> ((Optional<?>) value).stream().toList(),
                        elements -> elements.stream().findFirst());
            case "Map" -> createMapCodec(element, getCodec(type.getActualTypeArguments()[1]));
            default -> throw new IllegalArgumentException("No codec for the type " + type);
        };
    }

    private static Codec createSequenceCodec(
            Codec element,
            Function<Object, Collection<?>> toElements,
            Function<List<@Nullable Object>, Object> fromElements) {
        return new Codec(
                (value, out) -> {
                    Collection<?> elements = toElements.apply(value);
                    out.writeLong(elements.size());
                    elements.forEach(item -> element.writer.accept(item, out));
                },
                in -> {
                    @Nullable Object[] elements = new Object[in.readInt()];
                    Arrays.setAll(elements, _ -> element.reader.apply(in));
                    return fromElements.apply(Arrays.asList(elements));
                });
    }

    private static Codec createMapCodec(Codec keys, Codec values) {
        return new Codec(
                (map, out) -> {
                    out.writeLong(((Map<?, ?>) map).size());
                    ((Map<?, ?>) map).forEach((key, value) -> {
                        keys.writer.accept(key, out);
                        values.writer.accept(value, out);
                    });
                },
                in -> {
                    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                    for (int remaining = in.readInt(); remaining > 0; remaining--) {
                        map.put(keys.reader.apply(in), values.reader.apply(in));
                    }
                    return map;
                });
    }

    private static Stream<Class<?>> findRecordTypes(Class<?> type) {
        if (type.isSealed()) {
            return Stream.of(type.getPermittedSubclasses()).flatMap(RecordCodec::findRecordTypes);
        }
        if (!type.isRecord()) {
            throw new IllegalArgumentException("No codec for the type " + type);
        }
        return Stream.of(type);
    }

    /** Writes the index of the value's type plus one, or 0 for null, and then its components. */
    private static Codec createUnionCodec(List<Class<?>> types) {
        List<Lazy<Codec>> codecs = types.stream()
                .map(type -> new Lazy<>(() -> createComponentCodec(type)))
                .toList();
        return new Codec(
                (value, out) -> {
                    int index = value == null ? -1 : types.indexOf(value.getClass());
                    out.writeLong(index + 1L);
                    if (index >= 0) {
                        codecs.get(index).get().writer.accept(value, out);
                    }
                },
                in -> {
                    int index = in.readInt() - 1;
                    return index < 0 ? null : codecs.get(index).get().reader.apply(in);
                });
    }

    private static Codec createComponentCodec(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Codec[] codecs = Stream.of(components)
                .map(component -> getCodec(component.getGenericType()))
                .toArray(Codec[]::new);
        Constructor<?> constructor = invokeReflectively(() -> type.getDeclaredConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new)));
        constructor.setAccessible(true);
        Field[] fields = Stream.of(components)
                .map(component -> invokeReflectively(() -> type.getDeclaredField(component.getName())))
                .toArray(Field[]::new);
        Field.setAccessible(fields, true);
        return new Codec(
                (value, out) -> {
                    for (int index = 0; index < codecs.length; index++) {
                        Field field = fields[index];
                        codecs[index].writer.accept(invokeReflectively(() -> field.get(value)), out);
                    }
                },
                in -> {
                    @Nullable Object[] arguments = new Object[codecs.length];
                    for (int index = 0; index < codecs.length; index++) {
                        arguments[index] = codecs[index].reader.apply(in);
                    }
                    return invokeReflectively(() -> constructor.newInstance(arguments));
                });
    }

    private interface ReflectiveCall<T> {
        T call() throws ReflectiveOperationException;
    }

    private static <T> T invokeReflectively(ReflectiveCall<T> call) {
        try {
            return call.call();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
