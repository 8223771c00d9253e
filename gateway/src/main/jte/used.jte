@import dev.payonce.gateway.acquiring.checkout.*
@param Language in
@param Models.UsedForm page
@template.layout(in = in, title = page.bill().payee(), content = @`
  @template.bill(in, page.bill())
  @if(page.paidAt() != null)
    <section id="used" data-status="paid">
      <span class="mark" aria-hidden="true">✓</span>
      <h2>${in.say(Phrase.ALREADY_PAID)}</h2>
      <p class="muted">${in.say(Phrase.PAID_AT, Models.time(page.paidAt()))}</p>
      <a id="afresh" class="button" href="${page.afresh()}">${in.say(Phrase.PAY_ANOTHER)}</a>
    </section>
  @else
    <section id="used">
      <h2>${in.say(Phrase.NOT_YET_PAID)}</h2>
      <a id="resume" class="button primary" href="${page.checkoutPath()}">${in.say(Phrase.GO_ON)}</a>
      <a id="afresh" class="button" href="${page.afresh()}">${in.say(Phrase.OTHER_AMOUNT)}</a>
    </section>
  @endif
`)
