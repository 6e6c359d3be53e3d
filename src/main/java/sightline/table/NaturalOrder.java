package sightline.table;

/** Compares text with numbers by value and with case last, so that {@code heat.c:9} precedes {@code heat.c:24}. */
public final class NaturalOrder {
    private NaturalOrder() {}

    public static int compare(String left, String right) {
        int leftIndex = 0;
        int rightIndex = 0;
        while (leftIndex < left.length() && rightIndex < right.length()) {
            int leftDigits = countDigits(left, leftIndex);
            int rightDigits = countDigits(right, rightIndex);
            boolean numbers = leftDigits > 0 && rightDigits > 0;
            if (numbers && leftDigits != rightDigits) {
                return leftDigits - rightDigits;
            }
            for (int remaining = numbers ? leftDigits : 1; remaining > 0; remaining--) {
                int order = Character.toLowerCase(left.charAt(leftIndex++))
                        - Character.toLowerCase(right.charAt(rightIndex++));
                if (order != 0) {
                    return order;
                }
            }
        }
        return left.length() == right.length() ? left.compareTo(right) : left.length() - right.length();
    }

    private static int countDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end - from;
    }
}
