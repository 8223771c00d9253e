@import dev.payonce.gateway.infra.value.Json
@import dev.payonce.gateway.infra.value.Names
@import dev.payonce.gateway.core.provider.Provider
@import dev.payonce.gateway.acquiring.checkout.*
@param Language in
@param Models.Checkout page
!{var handle = page.handle();}
@template.layout(in = in, title = page.bill().payee(), content = @`
  @template.bill(in, page.bill())
  <div id="live" data-path="${handle.path()}" data-stamp="${handle.stamp()}">
    @if(page.rush() != null)
      <p id="rush" class="hint" data-status="accepted" role="status">${page.rush().say(in)}</p>
    @endif
    @if(page.screen() instanceof Screen.Choose choose)
      <section id="choose">
        @if(choose.ways().isEmpty())
          @if(page.rush() == null || !page.rush().explainsNoWays())
            <p class="hint" role="status">${in.say(page.visitor().wallet() == null ? Phrase.NO_WAYS : Phrase.OTHER_WALLET)}</p>
          @endif
        @elseif(page.trouble() != null)
          <p class="hint" data-status="failed" role="alert">${in.say(page.trouble())}</p>
        @elseif(choose.lastTry() == Phrase.COULD_NOT_START)
          <p class="hint" data-status="failed" role="alert">${in.say(Phrase.COULD_NOT_START)}</p>
        @elseif(choose.lastTry() != null)
          <p class="hint" role="status">${in.say(choose.lastTry())}</p>
        @endif
        @template.ways(in, page, choose.ways())
      </section>
    @elseif(page.screen() instanceof Screen.Scan scan)
      <section id="scan" class="${scan.provider().name()}">
        !{var card = scan.provider().isInHouse();}
        <h2>${in.say(card ? Phrase.SCAN_WITH_CAMERA : Phrase.SCAN_WITH, in.wallet(scan.provider()))}</h2>
        <img id="qr" src="${handle.path()}/qr.svg" alt="${in.say(Phrase.QR_CODE)}" width="240" height="240">
        @if(card)
          <a id="card" href="${scan.code()}">${in.say(Phrase.CARD_IS_HERE)}</a>
        @elseif(page.visitor().phone())
          <p class="muted">${in.say(Phrase.SCAN_ON_PHONE, in.wallet(scan.provider()))}</p>
        @endif
        <p class="muted">${in.say(Phrase.SCAN_HINT)}</p>
        @if(!scan.others().isEmpty())
          <h3 class="muted">${in.say(Phrase.ANOTHER_WAY)}</h3>
          @template.ways(in, page, scan.others())
        @endif
      </section>
    @elseif(page.screen() instanceof Screen.Launch launch)
      <section id="launch" data-wallet="${launch.provider().name()}" data-parameters="${Json.write(launch.parameters())}">
        <span class="mark"><span class="spinner"></span></span>
        <h2 role="status">${in.say(Phrase.OPENING, in.wallet(launch.provider()))}</h2>
        @if(launch.url() != null)
          <a id="wallet" class="button ${launch.provider().name()}" href="${launch.url()}">${in.say(Phrase.CONTINUE_TO, in.wallet(launch.provider()))}</a>
        @endif
        @template.cancel(in, handle)
      </section>
    @elseif(page.screen() instanceof Screen.Confirming confirming)
      <section id="confirming" data-status="accepted">
        <span class="mark"><span class="spinner"></span></span>
        @if(page.rush() == null)
          <h2 role="status">${in.say(Phrase.CONFIRMING)}</h2>
          <p class="muted">${in.say(Phrase.CONFIRMING_HINT, in.wallet(confirming.provider()))}</p>
        @endif
        @if(confirming.cancellable())
          @template.cancel(in, handle)
        @endif
      </section>
    @elseif(page.screen() instanceof Screen.Held)
      <section id="held" data-status="accepted">
        <span class="mark"><span class="spinner"></span></span>
        <h2 role="status">${in.say(Phrase.HELD)}</h2>
        <p class="muted">${in.say(Phrase.HELD_HINT)}</p>
      </section>
    @elseif(page.screen() instanceof Screen.Paid paid)
      <section id="paid" data-status="paid" data-final>
        <span class="mark" aria-hidden="true">✓</span>
        <h2 role="status">${in.say(Phrase.PAID)}</h2>
        <p class="muted">${in.wallet(paid.provider())} · ${in.say(Phrase.PAID_AT, Models.time(paid.at()))}</p>
        @if(page.returnUrl() != null)
          <a id="return" class="button primary" href="${page.returnUrl()}">${in.say(Phrase.BACK_TO_SHOP)}</a>
        @endif
      </section>
    @elseif(page.screen() instanceof Screen.Closed closed)
      <section id="closed" data-status="closed" data-final>
        <span class="mark" aria-hidden="true">✕</span>
        <h2 role="status">${in.say(closed.expired() ? Phrase.EXPIRED : Phrase.CLOSED)}</h2>
        <p class="muted">${in.say(Phrase.NOT_CHARGED)}</p>
        @if(page.returnUrl() != null)
          <a id="return" class="button" href="${page.returnUrl()}">${in.say(Phrase.BACK_TO_SHOP)}</a>
        @endif
      </section>
    @endif
    @if(page.stray())
      <p id="stray" class="hint" data-status="accepted">${in.say(Phrase.EXTRA_RETURNED)}</p>
    @endif
  </div>
`)
