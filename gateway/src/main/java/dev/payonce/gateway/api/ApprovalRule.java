package dev.payonce.gateway.api;

import dev.payonce.gateway.core.api.ApprovalNeed;

/** How an operation states its need for dual approval. It is asked only when a user, and not a key, sends the request. */
@FunctionalInterface
public interface ApprovalRule {

    /** The operation moves no money, and gives nobody the means to. */
    ApprovalRule NO_APPROVAL = _ -> ApprovalNeed.forChange(false);

    ApprovalNeed of(Call call);
}
