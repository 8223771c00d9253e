package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.core.provider.Provider;
import java.util.Locale;

/** The languages of the payer's pages. */
public enum Language {
    ZH("zh-CN", "中文"),
    EN("en", "English");

    public final String tag;
    public final String ownName;

    Language(String tag, String ownName) {
        this.tag = tag;
        this.ownName = ownName;
    }

    /** The language of a tag, or of the first in an {@code Accept-Language} header. */
    static Language of(String tags) {
        return tags.regionMatches(true, 0, "zh", 0, 2) ? ZH : EN;
    }

    public Language other() {
        return this == ZH ? EN : ZH;
    }

    public String say(Phrase phrase, Object... values) {
        return String.format(Locale.ROOT, this == ZH ? phrase.chinese : phrase.english, values);
    }

    public String wallet(Provider provider) {
        return this == ZH ? provider.appName().chinese() : provider.appName().english();
    }
}
