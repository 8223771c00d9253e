package dev.payonce.gateway.upgrade;

/** A day with every feature of 0.1.0 in it, through the API and the commands alone. */
record Business(Sales sales, Cards cards, DayEnd dayEnd, Shift shift, OpenWork openWork) {

    /** Merchants and their keys, with nothing else yet. */
    record Shops(Shop tea, Shop canteen, Shop bank, Shop switched, Shop collected, Shop night) {
        static Shops add(Site site, String prefix) {
            return new Shops(
                    new Shop(site, prefix + "-tea"),
                    new Shop(site, prefix + "-canteen"),
                    new Shop(site, prefix + "-bank"),
                    new Shop(site, prefix + "-switched"),
                    new Shop(site, prefix + "-collected"),
                    new Shop(site, prefix + "-night"));
        }
    }

    static Business run(Program program, Shops shops, Person asker, Person approver) {
        Shop tea = shops.tea().at("wechat", "alipay", "unionpay");
        Shop bank = shops.bank().at();
        DayEnd.setUpExchange(tea.site.admin());
        var sales = new Sales(tea);
        var cards = new Cards(shops.canteen().at("wechat"), bank);
        var dayEnd = new DayEnd(
                program, tea, shops.switched().at("alipay"), shops.collected().at("alipay"));
        var shift = new Shift(tea, asker, approver);
        return new Business(
                sales, cards, dayEnd, shift, new OpenWork(shops.night().at("alipay"), bank));
    }
}
