package dev.payonce.gateway.infra.value;

/** The gateway's own words, in both languages of a report. */
public record Words(String english, String chinese) {
    public static final Words NONE = new Words("", "");
    public static final Words TOTAL = new Words("Total", "合计");

    public enum Language {
        ZH,
        EN
    }

    public String in(Language language) {
        return language == Language.ZH ? chinese : english;
    }
}
