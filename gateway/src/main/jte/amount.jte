@import dev.payonce.gateway.acquiring.checkout.*
@param Language in
@param Models.AmountForm page
@template.layout(in = in, title = page.store(), content = @`
  <header>
    <h1 id="payee">${page.store()}</h1>
    <p id="subject" class="muted">${page.table()}</p>
  </header>
  <form id="sale" method="post" autocomplete="off">
    <label for="typed">${in.say(Phrase.AMOUNT)}</label>
    <div class="yuan">
      <span aria-hidden="true">¥</span>
      <input id="typed" name="amount" value="${page.amount()}" inputmode="decimal" maxlength="12" placeholder="0.00" required autofocus>
    </div>
    <label for="note">${in.say(Phrase.NOTE)}</label>
    <input id="note" class="field" name="note" value="${page.note()}" maxlength="${CodeSales.MAX_NOTE_CHARS}">
    @if(page.problem() != null)
      <p id="problem" class="hint" data-status="failed" role="alert">
        ${in.say(page.problem(), page.problem() == Phrase.BAD_NOTE ? CodeSales.MAX_NOTE_CHARS : Amounts.format(Amounts.LIMIT))}
      </p>
    @endif
    <button id="next" class="button primary">${in.say(Phrase.NEXT)}</button>
  </form>
`)
